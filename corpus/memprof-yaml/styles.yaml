--- # Keys in another order, names with suffixes, quotes, and numbers in every base.
DataAccessProfiles:
  KnownColdStrHashes: [0x10, 010, 0b11]
  KnownColdSymbols: ['it''s cold', "caf\u00e9.1"]
  SampledRecords:
  - {AccessCount: 7, Locations: [{Line: 3, FileName: "dir/a b.c"}], Symbol: table.__uniq.42.llvm.7}
HeapProfileRecords:
- CallSites:
  - CalleeGuids: [grow, 0xABC]
    Frames:
    - IsInlineFrame: no
      Column: 5
      LineOffset: 4294967295
      Function: "main"
  GUID: main
- {GUID: grow.part.0.llvm.12, AllocSites: [{
    MemInfoBlock: {TotalSize: 64, AllocCount: 1, MaxSize: 64, TotalLifetime: 9, TotalLifetimeAccessDensity: 0o17},
    Callstack: [{Function: grow, LineOffset: 0, Column: 0, IsInlineFrame: False}]}]}
