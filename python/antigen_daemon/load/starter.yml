## Antigen's settings. All are optional: remove the "# " before a line to use it.
## `antigen check` validates this file.

## OpenAPI 3.0, 3.1 or Swagger 2.0. It makes faults exact, and generation needs it.
# spec: api-spec.yaml

## Simulation: ./gradlew test -DrunWithAntigen=true
# simulation:
#   minDetectionRate: 0.8     # fail the build below this rate
#   faults:
#     empty_string: false     # switch a type off
#   exclude:
#     operations: ["GET /health"]
#     tests: ["*SmokeTest*"]
#   ignore:
#     - {field: "*updated_at", reason: "No client reads it"}
# reports:
#   dir: build/reports/antigen

## Generation: ./gradlew generateAITests
# generator: claude           # or spec, which needs no model
# model: sonnet
# budgetUsd: 10
# maxRetries: 5
# outputDir: generated        # under src/test/java; also the package
# baseUrl: http://localhost:8080
# auth:
#   bearer: API_TOKEN         # the name of an environment variable
# requirements:
#   - Test authentication flows
# validation:
#   faultDetectionThreshold: 1.0
