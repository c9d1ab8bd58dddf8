# Three daemons behind HAProxy: kubectl apply -k deploy. See docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/daemons.yaml
  - kubernetes/proxy.yaml
configMapGenerator:
  - name: sightline-proxy
    files: [haproxy.cfg]
images:
  # Point this at the image that you built and pushed.
  - name: sightline
    newName: sightline
    newTag: latest
