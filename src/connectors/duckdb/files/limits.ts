export const fileLimits = {
  columns: 5000,
  /** One row of a text file, with any quoted line breaks. */
  rowBytes: 16_000_000,
  /** A workbook is unpacked in memory. */
  workbookHeapMegabytes: 2000,
} as const;
