<component name="ProjectRunConfigurationManager">
  <configuration default="false" name="Test with Antigen" type="GradleRunConfiguration" factoryName="Gradle">
    <ExternalSystemSettings>
      <option name="externalProjectPath" value="$PROJECT_DIR$" />
      <option name="externalSystemIdString" value="GRADLE" />
      <option name="scriptParameters" value="-DrunWithAntigen=true" />
      <option name="taskNames">
        <list>
          <option value="test" />
        </list>
      </option>
    </ExternalSystemSettings>
    <method v="2" />
  </configuration>
</component>
