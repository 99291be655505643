<component name="ProjectRunConfigurationManager">
  <configuration default="false" name="Generate tests" type="GradleRunConfiguration" factoryName="Gradle">
    <ExternalSystemSettings>
      <option name="externalProjectPath" value="$PROJECT_DIR$" />
      <option name="externalSystemIdString" value="GRADLE" />
      <option name="scriptParameters" value="" />
      <option name="taskNames">
        <list>
          <option value="generateAITests" />
        </list>
      </option>
    </ExternalSystemSettings>
    <method v="2" />
  </configuration>
</component>
