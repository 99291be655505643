spec: api-spec.yaml
generator: spec # needs no model; the default is claude
baseUrl: http://localhost:8000
