format: 1
id: EVD-2027-741A19
verdict: accept
levels:
- level: structure
  status: not_checked
  detail: The change gives this level nothing to check.
- level: syntax
  status: not_checked
  detail: The change gives this level nothing to check.
- level: function
  status: not_checked
  detail: The change gives this level nothing to check.
- level: integration
  status: not_checked
  detail: The change gives this level nothing to check.
- level: runtime
  status: not_checked
  detail: The change gives this level nothing to check.
- level: intent
  status: passed
  detail: 'Checks that pass: 2.'
- level: governance
  status: passed
  detail: The policy allows L2.
findings: []
earlier_findings: 0
checks:
- name: tests/old_save.yaml passes
  kind: scenario
  status: passed
  detail: Passed in 1 frames.
  intent: null
  is_proof: true
  suggested: true
  pinned: true
- name: tests/fixtures/ is unchanged
  kind: files
  status: passed
  detail: 'Files as they were: 1.'
  intent: null
  is_proof: true
  suggested: true
  pinned: true
broken: []
conflicts: []
weakens: []
measures: {}
engine: Godot 4.6.3.stable.debian4.6.3+ds-3
sandboxed: true
files: {}
seconds: 0.63
