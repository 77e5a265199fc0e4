# yaml-language-server: $schema=../stack.schema.json
config:
  clusterguard:shoots:
    orders:
      context: garden
      namespace: garden-retail
      spec:
        cloudProfile: {name: fjordcloud}
        credentialsBindingName: retail-openstack
        region: north-1
        kubernetes: {version: 1.34.1}
        networking: {type: calico, nodes: 10.40.0.0/16}
        provider:
          type: openstack
          infrastructureConfig:
            apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
            kind: InfrastructureConfig
            floatingPoolName: ext-north
            networks: {workers: 10.40.0.0/19}
          controlPlaneConfig:
            apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
            kind: ControlPlaneConfig
            loadBalancerProvider: amphora
          workers:
            - name: general
              machine: {type: g1.large}
              minimum: 2
              maximum: 6
              zones: [north-1a, north-1b]

  clusterguard:machineConfigs:
    warehouse-workers:
      context: warehouse-admin
      namespace: default
      spec:
        hardwareSelector: {type: worker}
        osFamily: ubuntu
        osImageURL: https://images.example.org/ubuntu-2404-kube-1.34.gz
        users:
          - name: ops
            sshAuthorizedKeys:
              - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDNp7F9D4MO+9msEq5YdQqsWcoTDo6Pd8n1e4v6vMT9I ops@example.org

  clusterguard:kopsClusters:
    harbor.k8s.example.org:
      spec:
        cloudProvider: openstack
        configBase: swift://kops-state/harbor.k8s.example.org
        kubernetesVersion: 1.34.1
        networkCIDR: 10.42.0.0/16
        nonMasqueradeCIDR: 100.64.0.0/10
        networking: {cilium: {}}
        sshAccess: [198.51.100.0/24]
        kubernetesApiAccess: [198.51.100.0/24]
        subnets:
          - {name: north-1a, type: Private, zone: north-1a, cidr: 10.42.32.0/19}
        etcdClusters:
          - name: main
            etcdMembers:
              - {name: a, instanceGroup: control-plane-a, volumeType: ssd, volumeSize: 20}
          - name: events
            etcdMembers:
              - {name: a, instanceGroup: control-plane-a, volumeType: ssd, volumeSize: 10}
      instanceGroups:
        control-plane-a: {role: Master, machineType: g1.large, minSize: 1, maxSize: 1, subnets: [north-1a]}
        nodes: {role: Node, machineType: g1.xlarge, minSize: 2, maxSize: 6, subnets: [north-1a]}
