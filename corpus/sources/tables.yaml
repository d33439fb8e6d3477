---
HeapProfileRecords:
  - GUID: load_table
    AllocSites:
      - Callstack:
          - { Function: load_table, LineOffset: 1, Column: 9, IsInlineFrame: false }
          - { Function: main, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 900000, TotalLifetimeAccessDensity: 0 }
      - Callstack:
          - { Function: load_table, LineOffset: 4, Column: 9, IsInlineFrame: false }
          - { Function: main, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 8, TotalSize: 1024, TotalLifetime: 16, TotalLifetimeAccessDensity: 800 }
  - GUID: main
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 2, Column: 3, IsInlineFrame: false }
        CalleeGuids: [ load_table ]
DataAccessProfiles:
  SampledRecords:
    - Symbol: primes
      AccessCount: 300
      Locations:
        - { FileName: tables.c, Line: 7 }
    - Hash: 12345
      AccessCount: 100
  KnownColdSymbols: [ help_text ]
  KnownColdStrHashes: [ 77 ]
...
