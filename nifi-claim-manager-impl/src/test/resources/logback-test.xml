<configuration>
  <appender name="CONSOLE" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <root level="${log.level:-WARN}">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
