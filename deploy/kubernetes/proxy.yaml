# The proxies share nothing: each works out the same ring from the same file.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sightline-proxy
spec:
  replicas: 2
  selector:
    matchLabels: { app: sightline-proxy }
  template:
    metadata:
      labels: { app: sightline-proxy }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: haproxy
          image: haproxy:2.6-alpine
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            # A new pod has a new address. FOLLOW_DNS uses no search domains, so names are in full.
            - { name: FOLLOW_DNS, value: "1" }
            - { name: DOMAIN, value: "sightline-daemon.$(NAMESPACE).svc.cluster.local" }
            - { name: DAEMON_1, value: "sightline-daemon-0.$(DOMAIN):7340" }
            - { name: DAEMON_2, value: "sightline-daemon-1.$(DOMAIN):7340" }
            - { name: DAEMON_3, value: "sightline-daemon-2.$(DOMAIN):7340" }
            - { name: LISTEN, value: ":7340" }
          ports:
            - { name: http, containerPort: 7340 }
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { memory: 256Mi }
          livenessProbe:
            tcpSocket: { port: http }
          # Passes once the proxy can reach a daemon.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          lifecycle:
            # Keeps listening until the Service has stopped sending connections here.
            preStop:
              exec: { command: [sleep, "5"] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /usr/local/etc/haproxy, readOnly: true }
      volumes:
        - name: config
          configMap: { name: sightline-proxy }
---
# What game servers call.
apiVersion: v1
kind: Service
metadata:
  name: sightline
spec:
  selector: { app: sightline-proxy }
  ports:
    - { name: http, port: 7340 }
