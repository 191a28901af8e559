# Takes one room, on a server that is in use if any has one: kubectl create -f allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  # The fullest first, so that the others can empty.
  priorities:
    - type: Counter
      key: rooms
      order: Ascending
  # Without minAvailable, a server that is busy or draining could be chosen.
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: retick
        retick/retiring: "false"
      counters:
        rooms:
          minAvailable: 1
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: retick
      counters:
        rooms:
          minAvailable: 1
  counters:
    rooms:
      action: Increment
      amount: 1
  # A server that was retiring may have gone back to Ready and been kept.
  metadata:
    labels:
      retick/retiring: "false"
