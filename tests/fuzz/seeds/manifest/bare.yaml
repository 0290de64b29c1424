---
registry: []
targets: {}
...
