<configuration>
  <!-- The harness sends the process's output to logs/nifi-app.log. -->
  <appender name="OUT" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%date %level [%thread] %logger %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.nifi.web.server.RequestLog" level="OFF"/>
  <logger name="org.apache.nifi.web.security" level="WARN"/>
  <logger name="org.apache.nifi.processors" level="WARN"/>
  <logger name="org.apache.nifi.controller.repository.StandardProcessSession" level="WARN"/>
  <logger name="org.apache.nifi" level="INFO"/>
  <logger name="io.claimmanager" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="OUT"/>
  </root>
</configuration>
