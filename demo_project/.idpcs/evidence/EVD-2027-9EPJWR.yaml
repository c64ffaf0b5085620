format: 1
id: EVD-2027-9EPJWR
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
- name: max_hp of enemy/enemy.tscn is 3
  kind: property
  status: passed
  detail: It is 3, in 6 places.
  intent: null
  is_proof: true
  suggested: true
  pinned: true
- name: hp of enemy/enemy.tscn is 3
  kind: property
  status: passed
  detail: It is 3, in 6 places.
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
seconds: 7.98
