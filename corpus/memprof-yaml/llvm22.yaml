---
# MemProfSummary:
#   Total contexts: 2
#   Total cold contexts: 1
#   Total hot contexts: 0
#   Maximum cold context total size: 4096
#   Maximum warm context total size: 1024
#   Maximum hot context total size: 0
#   Num hot symbols and string literals: 2
#   Num known cold symbols: 1
#   Num known cold string literals: 1
---
HeapProfileRecords:
  - GUID:            0xdb956436e78dd5fa
    CallSites:
      - Frames:
          - { Function: 0xdb956436e78dd5fa, LineOffset: 2, Column: 3, IsInlineFrame: false }
        CalleeGuids:     [ 0xcfe1037f01536726 ]
  - GUID:            0xcfe1037f01536726
    AllocSites:
      - Callstack:
          - { Function: 0xcfe1037f01536726, LineOffset: 1, Column: 9, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       4096
          TotalLifetime:   900000
          TotalLifetimeAccessDensity: 0
      - Callstack:
          - { Function: 0xcfe1037f01536726, LineOffset: 4, Column: 9, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      8
          TotalSize:       1024
          TotalLifetime:   16
          TotalLifetimeAccessDensity: 800
DataAccessProfiles:
  SampledRecords:
    - Symbol:          primes
      AccessCount:     300
      Locations:
        - FileName:        tables.c
          Line:            7
    - Hash:            12345
      AccessCount:     100
  KnownColdSymbols:
    - help_text
  KnownColdStrHashes: [ 77 ]
...
