# A StatefulSet, because the proxy's ring needs names that outlast a pod.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sightline-daemon
spec:
  serviceName: sightline-daemon
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: sightline-daemon }
  template:
    metadata:
      # Scrape annotations cannot carry the token that /metrics needs; see prometheus.yaml.
      labels: { app: sightline-daemon }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 7340
        runAsGroup: 7340
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: sightline-daemon }
      containers:
        - name: sightline
          image: sightline
          env:
            - { name: SIGHTLINE_MAPS, value: /maps }
            - { name: SIGHTLINE_TOKEN_FILE, value: /secrets/token }
            - { name: SIGHTLINE_THREADS, value: "2" }
            # Long enough for the proxy to notice.
            - { name: SIGHTLINE_STOP_DELAY, value: "3" }
          ports:
            - { name: http, containerPort: 7340 }
          # No limit on processor time: throttling would stall ticks.
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { memory: 2Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: maps, mountPath: /maps, readOnly: true }
            - { name: token, mountPath: /secrets, readOnly: true }
      volumes:
        - name: maps
          persistentVolumeClaim: { claimName: sightline-maps, readOnly: true }
        - name: token
          secret: { secretName: sightline-token }
---
apiVersion: v1
kind: Service
metadata:
  name: sightline-daemon
spec:
  clusterIP: None
  # The proxy checks readiness itself, and sooner than DNS would tell it.
  publishNotReadyAddresses: true
  selector: { app: sightline-daemon }
  ports:
    - { name: http, port: 7340 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sightline-daemon
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: sightline-daemon }
