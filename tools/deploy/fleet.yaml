# A Fleet for Agones. It needs this Secret, whose key and token your backend has too:
#
#     retick keygen key
#     openssl rand -hex 24 >admin-token
#     kubectl create secret generic retick --from-file=key --from-file=admin-token
#
# Then put your own image below, and: kubectl apply -f fleet.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: retick
spec:
  replicas: 2
  # An update leaves Allocated servers running. This keeps allocation.yaml from giving them more matches.
  allocationOverflow:
    labels:
      retick/retiring: "true"
  template:
    metadata:
      labels:
        retick/retiring: "false"
    spec:
      ports:
        # The admin API is not listed, since that would put it on the node's public address.
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      counters:
        rooms:
          count: 0
          capacity: 50
      health:
        # No pings are sent while the games load their scenes.
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      # A drain fits within the ten minutes that the cluster autoscaler allows.
      eviction:
        safe: Always
      template:
        metadata:
          labels:
            app.kubernetes.io/name: retick
        spec:
          terminationGracePeriodSeconds: 600
          securityContext:
            fsGroup: 10001
          containers:
            - name: retickd
              image: registry.example/retick:1
              args:
                - --agones
                - --key=/run/secrets/retick/key
                - --admin-token-file=/run/secrets/retick/admin-token
                - --drain-timeout=570
                # The default is one for each of the node's cores.
                - --workers=2
                - --keep-mb=4000
                - --log=json
              # With no limit on the processor, since throttling makes ticks late.
              resources:
                requests:
                  cpu: "2"
                  memory: 1Gi
                  ephemeral-storage: 5Gi
                limits:
                  memory: 1Gi
              # Agones adds a liveness probe of its own.
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 7777
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: secrets
                  mountPath: /run/secrets/retick
                  readOnly: true
                - name: data
                  mountPath: /var/lib/retick
          volumes:
            - name: secrets
              secret:
                secretName: retick
                defaultMode: 0440
            - name: data
              emptyDir: {}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: retick
spec:
  fleetName: retick
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 50
      minCapacity: 100
      maxCapacity: 1000
---
# Anyone may reach the game. Only pods of this namespace with the label below may reach the admin API.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: retick
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: retick
  policyTypes: [Ingress]
  ingress:
    - ports:
        - protocol: UDP
          port: 7777
    - from:
        # Your backend, and whatever scrapes /metrics.
        - podSelector:
            matchLabels:
              retick/admin: "true"
        # Each other, to move matches.
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: retick
      ports:
        - protocol: TCP
          port: 7777
