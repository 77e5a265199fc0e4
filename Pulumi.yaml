name: clusterguard
description: Kubernetes clusters from one config file per environment, guarded against destructive changes.
runtime:
  name: python
  options:
    virtualenv: .venv
stackConfigDir: stacks
config:
  # Merged under every cluster and pool, so that each stack states only how it differs.
  clusterguard:defaults:
    value:
      gkeCluster:
        location: europe-west1
        registryProjects: [fjord-ci]
        resourceLabels: {team: platform}
        costManagementConfig: {enabled: true}
        maintenancePolicy:
          recurringWindow:
            startTime: "2027-01-05T01:00:00Z"
            endTime: "2027-01-05T07:00:00Z"
            recurrence: FREQ=WEEKLY;BYDAY=TU,WE,TH
      nodePool:
        nodeConfig:
          machineType: e2-standard-4
          diskType: pd-balanced
          diskSizeGb: 100
        upgradeSettings: {maxSurge: 1, maxUnavailable: 0}
