format: 1
intent: Old saves keep loading
type: constraint
checks:
- kind: scenario
  file: res://tests/old_save.yaml
- kind: files
  path: res://tests/fixtures/
