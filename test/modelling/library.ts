// A lending library: books change their fee, readers are copied daily, and loans point to both.

export const librarySources = {
  book: [
    {
      book_id: 'integer',
      title: 'varchar',
      fee: 'decimal(8,2)',
      state: 'varchar',
      rare: 'integer',
      changed_at: 'timestamp',
    },
    [
      [1, "Ada's Notes", '2.50', '01', 0, '2024-02-28 09:00:00'],
      [1, "Ada's Notes", '3.00', '01', 0, '2024-02-29 14:15:00'],
      [2, '红楼梦', '1.00', '02', 1, '2024-02-28 09:00:00.25'],
      [3, ' Atlas ', '4.00', '07', 2, '2024-03-01 10:00:00'],
      [4, 'Poems', '4.00', null, null, '2024-03-01 10:00:00'],
    ],
  ],
  reader: [
    { reader_id: 'varchar', town: 'varchar', dt: 'varchar' },
    [
      ['7', 'Leeds', '20240228'],
      ['8', 'York', '20240228'],
      ['7', 'Hull', '20240301'],
    ],
  ],
  loan: [
    { loan_id: 'bigint', item: 'integer', book_id: 'bigint', reader_id: 'integer', lent_at: 'timestamp' },
    [
      [1, 23, 1, 7, '2024-02-29 14:14:59'],
      [12, 3, 1, 7, '2024-02-29 14:15:00'],
      [12, 4, 3, 8, '2024-02-27 00:00:07'],
      [13, 1, 99, null, '2024-03-01 00:00:00'],
      [14, 1, 1, 7, null],
    ],
  ],
};

export const libraryModels = {
  fact_loan: {
    source: 'loan',
    businessKey: ['loan_id', 'item'],
    foreignKeys: [
      { columns: ['book_id'], model: 'dim_book', asOf: 'lent_at' },
      { columns: ['reader_id'], model: 'dim_reader', asOf: 'lent_at' },
    ],
  },
  dim_book: {
    source: 'book',
    description: "What's on the shelves",
    businessKey: ['book_id'],
    history: { kind: 'versions', column: 'changed_at' },
    columns: {
      title: { expression: 'trim(title)', description: '书名; as printed' },
      state: { codes: { '01': 'on shelf', '02': "binder's" } },
      rare: { trueWhen: [1] },
    },
  },
  dim_reader: {
    source: 'reader',
    businessKey: ['reader_id'],
    history: { kind: 'snapshot', column: 'dt' },
    partition: 'dt',
  },
};
