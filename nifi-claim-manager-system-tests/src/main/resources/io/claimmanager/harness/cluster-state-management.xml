<stateManagement>
    <local-provider>
        <id>local-provider</id>
        <class>org.apache.nifi.controller.state.providers.local.WriteAheadLocalStateProvider</class>
        <property name="Directory">./state/local</property>
    </local-provider>
    <cluster-provider>
        <id>cluster-provider</id>
        <class>org.apache.nifi.controller.state.providers.zookeeper.ZooKeeperStateProvider</class>
        <property name="Connect String">127.0.0.1:2181</property>
        <property name="Root Node">/nifi</property>
        <property name="Session Timeout">60 seconds</property>
        <property name="Access Control">Open</property>
    </cluster-provider>
</stateManagement>
