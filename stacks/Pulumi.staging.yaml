# yaml-language-server: $schema=../stack.schema.json
config:
  gcp:project: fjord-staging
  clusterguard:gkeClusters:
    web:
      resourceLabels: {environment: staging}
      nodeCidr: 10.20.0.0/22
      ipAllocationPolicy: {clusterIpv4CidrBlock: 10.96.0.0/16}
      nodePools:
        general:
          autoscaling: {minNodeCount: 1, maxNodeCount: 3}
    previews:
      enableAutopilot: true
      resourceLabels: {environment: staging}
      nodeCidr: 10.21.0.0/22
