---
HeapProfileRecords:
  - GUID: 0xdb956436e78dd5fa
    AllocSites:
      - Callstack:
          - { Function: 0x1234, LineOffset: 1, Column: 10, IsInlineFrame: true }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount: 2
          TotalSize: 48
          TotalLifetime: 700000
          TotalLifetimeAccessDensity: 3
    CallSites:
      - - { Function: 0x1234, LineOffset: 1, Column: 10, IsInlineFrame: true }
        - { Function: 0xdb956436e78dd5fa, LineOffset: 2, Column: 3, IsInlineFrame: false }
...
