# One crawl on Kubernetes 1.28 or later. Each pod's ordinal is its shard.
# Push the image, set its name and the config below, and point cluster.nats at your NATS.
apiVersion: v1
kind: ConfigMap
metadata:
  name: heedbot
data:
  heedbot.yaml: |
    contact:
    seeds:
      - https://example.org/
    metrics: 0.0.0.0:9090
    cluster:
      nats: nats://nats:4222
      name: crawl
      shards: 3 # must equal the StatefulSet's replicas, and cannot change later
---
apiVersion: v1
kind: Service
metadata:
  name: heedbot
spec:
  clusterIP: None
  selector: {app: heedbot}
  ports: [{name: metrics, port: 9090}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: heedbot
spec:
  serviceName: heedbot
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: heedbot}
  template:
    metadata:
      labels: {app: heedbot}
    spec:
      terminationGracePeriodSeconds: 600 # heedbot may have to finish a repair or a large erasure
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: heedbot
          image: heedbot
          # Kubernetes restarts whatever exits, so --stay keeps a finished worker running.
          args: [crawl, /config/heedbot.yaml, --data, /data, --shard, $(SHARD), --stay, --log-format, json]
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
          envFrom: # NATS_USER and NATS_PASSWORD, or NATS_TOKEN
            - secretRef: {name: heedbot-nats, optional: true}
          ports: [{name: metrics, containerPort: 9090}]
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          # Crawls seldom need 512 MiB, but crafted pages can take 1.5 GiB. See docs/docker.md.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /config, readOnly: true}
            - {name: tmp, mountPath: /tmp} # "check URL" and "demo" write there
      volumes:
        - name: config
          configMap: {name: heedbot}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
