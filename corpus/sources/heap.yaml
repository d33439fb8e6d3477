---
HeapProfileRecords:
  - GUID: print_label
    AllocSites:
      - Callstack:
          - { Function: print_label, LineOffset: 0, Column: 40, IsInlineFrame: false }
          - { Function: main, LineOffset: 8, Column: 9, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount: 100
          TotalSize: 6400
          TotalLifetime: 250
          TotalLifetimeAccessDensity: 12
    CallSites: []
...
