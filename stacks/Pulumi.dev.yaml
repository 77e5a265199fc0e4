# yaml-language-server: $schema=../stack.schema.json
config:
  gcp:project: fjord-dev
  clusterguard:gkeClusters:
    web:
      location: europe-west1-b
      deletionProtection: false
      releaseChannel: {channel: RAPID}
      resourceLabels: {environment: dev}
      nodeCidr: 10.30.0.0/24
      nodePools:
        general:
          autoscaling: {minNodeCount: 1, maxNodeCount: 3}
          nodeConfig: {machineType: e2-standard-2, spot: true}
