# yaml-language-server: $schema=../stack.schema.json
config:
  gcp:project: fjord-retail
  clusterguard:keypairs:
    # For the warehouse's machines, which run on OpenStack. Replace the file with your own key.
    ops: {publicKeyPath: keys/ops.pub, user: ubuntu}
  clusterguard:gkeClusters:
    web:
      location: europe-west1
      releaseChannel: {channel: STABLE}
      resourceLabels: {environment: prod}
      nodeCidr: 10.10.0.0/22
      ipAllocationPolicy:
        clusterIpv4CidrBlock: 10.64.0.0/15
        servicesIpv4CidrBlock: 10.80.0.0/20
      masterAuthorizedNetworksConfig:
        cidrBlocks:
          - {cidrBlock: 198.51.100.0/24, displayName: office}
      nodePools:
        general:
          autoscaling: {minNodeCount: 2, maxNodeCount: 10}
          nodeConfig: {machineType: n2-standard-8}
        batch:
          autoscaling: {totalMinNodeCount: 0, totalMaxNodeCount: 30, locationPolicy: ANY}
          nodeConfig:
            machineType: n2-highcpu-16
            spot: true
            taints:
              - {key: workload, value: batch, effect: NO_SCHEDULE}
