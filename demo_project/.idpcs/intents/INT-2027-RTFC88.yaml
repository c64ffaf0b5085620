format: 1
id: INT-2027-RTFC88
created_at: '2027-01-02T10:07:56.619433Z'
statement: Old saves keep loading
type: constraint
revision: 1
status: applied
applied_at: '2027-01-02T10:07:57.316377Z'
checks:
- kind: scenario
  file: res://tests/old_save.yaml
- kind: files
  path: res://tests/fixtures/
  digests:
    res://tests/fixtures/save_v1.json: 6342af9dc823
change: CHG-2027-4QPS32
evidence: EVD-2027-741A19
risk: L2
human_review: none
