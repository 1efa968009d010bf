<?xml version="1.0" encoding="UTF-8"?>
<!--
  Some third-party POMs declare repositories of their own. This keeps every request on Maven Central.
  It is passed as the global settings, so mirrors and proxies in ~/.m2/settings.xml still apply.
-->
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <mirror>
      <id>central-only</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:///dev/null</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
