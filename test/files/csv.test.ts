import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCsv } from '../../src/connectors/duckdb/files/csv-records.js';
import { manyRows, read } from './support.js';

const clean = 'sku,name,price\nA1,Zoë,1.50\nA2,,20.00\nA3,茶杯,3.25\n';
const cleanRows = [
  ['A1', 'Zoë', '1.50'],
  ['A2', null, '20.00'],
  ['A3', '茶杯', '3.25'],
];
const utf16 = (text) => Buffer.from(text, 'utf16le');
const quoteAll = (text) => text.replace(/[^\n]+/g, (line) => `"${line.replaceAll(',', '","')}"`);

describe('a file as people save it gives the rows of the clean one', () => {
  test.each([
    ['clean', clean],
    ['semicolons and decimal commas', clean.replaceAll(',', ';').replaceAll('.', ',')],
    ['tabs', clean.replaceAll(',', '\t')],
    ['pipes', clean.replaceAll(',', '|')],
    ['a BOM', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['doubled CR', clean.replaceAll('\n', '\r\r\n')],
    ['mixed line ends', clean.replace('1.50\n', '1.50\r\n')],
    ['no last line end', clean.trimEnd()],
    ['empty lines first', `\n\n${clean}`],
    ['empty rows', `${clean.replace('A2', '\n,,\n  \nA2')},\n\n`],
    ['a title', `Stock list\n${clean}`],
    ['a one-word title', `Stock\n${clean}`],
    ['a padded title', `Stock list,,\n,,\n${clean}`],
    ['a title with a comma', `Stock list, January\n\n${clean}`],
    ['a title in stray quotes', `"Stock" list\n${clean}`],
    ['a title over two lines', `"Stock\nlist"\n\n${clean}`],
    ['export details', `Exported:,2021-01-01,\nBy,Ann,\nShop,Main,\n\n${clean}`],
    ['comments', `# made by a tool, v2, daily\n# for stock\n${clean}`],
    ['a line for Excel', `sep=;\n${clean.replaceAll(',', ';')}`],
    ['every field quoted', quoteAll(clean)],
    ['a space after each separator', clean.replaceAll(',', ', ')],
    ['spaces around the names', clean.replace('sku,name,price', 'sku ,name , price ')],
    ['a separator after each line', clean.replaceAll('\n', ',\n')],
    ['a separator after each row', clean.replace(/(\d)\n/g, '$1,\n')],
    ['a separator after the header', clean.replace('\n', ',\n')],
    ['an empty first column', clean.replace(/^(?=.)/gm, ',')],
    ['gzip under a plain name', gzipSync(clean)],
    ['UTF-16', utf16(`\ufeff${clean}`)],
    ['UTF-16, big-endian', utf16(`\ufeff${clean}`).swap16()],
    ['UTF-16 in gzip', gzipSync(utf16(`\ufeff${clean}`))],
  ])('%s', async (_, content) => {
    const { names, types, rows } = await read(content);
    expect({ names, types, rows }).toEqual({
      names: ['sku', 'name', 'price'],
      types: ['varchar', 'varchar', 'decimal(18,2)'],
      rows: cleanRows,
    });
  });

  test.each(['data.csv.gz', 'a[1] *?.csv', 'it\'s "x".CSV', '订单 (2).txt', 'dt=7/data.csv', 'data'])(
    'named %s',
    async (name) => {
      const { rows } = await read(name.endsWith('.gz') ? gzipSync(clean) : clean, { name });
      expect(rows).toEqual(cleanRows);
    },
  );
});

describe('headers', () => {
  test('repeated and blank names are made distinct', async () => {
    const { names, rows, notes } = await read('id,ID,,id_2,id\na,b,c,d,e\n');
    expect(names).toEqual(['id', 'ID_3', 'column_3', 'id_2', 'id_4']);
    expect(rows).toEqual([['a', 'b', 'c', 'd', 'e']]);
    expect(notes).toContain('ID_3, id_4');
  });

  test('awkward names are kept', async () => {
    const { names } = await read(
      '"订单 号",select,"a""b",it\'s,"x\ny",rowid,keyprobe_row,written,place,É,é\n1,2,3,4,5,6,7,8.5,9.25,1,2\n2,2,3,4,5,6,7,8.25,9.5,1,2\n',
    );
    expect(names).toEqual([
      '订单 号',
      'select',
      'a"b',
      "it's",
      'x\ny',
      'rowid',
      'keyprobe_row',
      'written',
      'place',
      'É',
      'é',
    ]);
  });

  test.each([
    ['an index column', ',name\n0,a\n1,b\n', ['column_1', 'name']],
    ['an index above a placeholder', ',value\na,NA\nb,1\n', ['column_1', 'value']],
    ['a blank last name', 'name,\nann,x\nbob,y\n', ['name', 'column_2']],
    ['years', 'land,2020,2021\nx,5,6\ny,7,8\n', ['land', '2020', '2021']],
    ['a hash sign', '#id,name\n1,a\n2,b\n', ['#id', 'name']],
    ['one column with separators in it', 'note\na;b\nc|d\n', ['note']],
    ['one column under a title', 'Open orders\n\nid\n1\n2\n', ['id']],
    ['a title above text', 'Staff list,,\nname,city,team\nann,Oslo,red\nbob,Rome,blue\n', ['name', 'city', 'team']],
    ['group names', 'Who,,Amounts,\nid,name,net,tax\n1,a,2,3\n2,b,4,5\n', ['id', 'name', 'net', 'tax']],
    ['commas in a semicolon file', 'name, first;amount\nLi, Wei;1,5\nLi, Na;2,5\n', ['name, first', 'amount']],
  ])('%s', async (_, content, expected) => {
    const { names, rows } = await read(content);
    expect(names).toEqual(expected);
    expect(rows).toHaveLength(2);
  });

  test('a first line of values is a row', async () => {
    const { names, rows, notes } = await read('1,ann\n2,bob\n');
    expect(names).toEqual(['column_1', 'column_2']);
    expect(rows).toHaveLength(2);
    expect(notes).toContain('Line 1 holds values');
  });

  test.each(['id,name\n', 'id,name', 'id;name\r\n\r\n'])('a header alone has no rows: %j', async (content) => {
    expect(await read(content)).toMatchObject({ names: ['id', 'name'], rows: [] });
  });

  test.each(['', '\n\n', '\ufeff'])('an empty file has no columns: %j', async (content) => {
    expect(await read(content)).toMatchObject({ names: [], rows: [] });
  });

  test('a blank header is kept where a late row has a value under it', async () => {
    const { names, types } = await read(`id,name,\n${manyRows((i) => `${i},x,`)}-1,x,7\n`);
    expect(names).toEqual(['id', 'name', 'column_3']);
    expect(types[2]).toBe('bigint');
  });
});

describe('values', () => {
  test('an empty field is NULL and a quoted one is text', async () => {
    expect((await read('a,b\nx,\ny,""\n')).rows).toEqual([
      ['x', null],
      ['y', ''],
    ]);
  });

  test('case, spaces, line breaks and quotes are kept', async () => {
    const { rows } = await read('a,b\nab,1\nAB,1\nab ,1\n ab,1\n"a\r\nb",1\n5" pipe,1\n"Big" pipe,1\n#x,1\nNULL,1\n');
    expect(rows.map(([a]) => a)).toEqual(['ab', 'AB', 'ab ', ' ab', 'a\r\nb', '5" pipe', '"Big" pipe', '#x', 'NULL']);
  });

  test('late quotes and a late stray separator are read', async () => {
    const { rows } = await read(`a,b\n${manyRows((i) => `${i},x`, 15_000)}"q,r","s"\nt,u,\n`);
    expect(rows.slice(-2)).toEqual([
      ['q,r', 's'],
      ['t', 'u'],
    ]);
  });

  test('whatever is left out is told', async () => {
    const { rows, notes } = await read('Sales in May\nid,amount\n1,5\n,\n2,6\nTotal,11\n');
    expect(rows).toHaveLength(2);
    expect(notes).toMatch(/starts on line 2[\s\S]*labelled as a total[\s\S]*1 row with no value/);
  });

  test('a total is left out only where it adds up', async () => {
    const late = await read(`id;amount\n${manyRows((i) => `${i};0,10`)}Total;3000,00\n`);
    expect(late.types).toEqual(['bigint', 'decimal(18,2)']);
    expect(late.rows).toHaveLength(30_000);
    const company = await read('name,amount\nShell,5\nEni,6\nTotal,12\n');
    expect(company.rows).toHaveLength(3);
    expect(company.notes).toContain('it is kept');
  });
});

describe('encodings', () => {
  const gbk = Buffer.from('69642c6e616d650a312cb2e8b1ad0a', 'hex');

  test('another encoding is named by the error and read with the option', async () => {
    await expect(read(gbk)).rejects.toThrow(/data\.csv is not UTF-8 text.*--encoding/);
    const { rows, written, table } = await read(gbk, { encoding: 'gbk' });
    expect(rows).toEqual([['1', '茶杯']]);
    expect(written).toEqual(rows);
    expect(table.portableRelation).toBeUndefined();
  });

  test('Windows-1252 has a euro sign', async () => {
    expect((await read(Buffer.from('a\n\x80\xe9\n', 'latin1'), { encoding: 'windows-1252' })).rows).toEqual([['€é']]);
  });

  test.each([
    ['a late byte', Buffer.from(`a,b\n${manyRows((i) => `${i},x`)}1,\xe9\n`, 'latin1')],
    ['UTF-16 without a mark', utf16('id,name\n1,x\n')],
  ])('%s asks for --encoding', async (_, content) => {
    await expect(read(content)).rejects.toThrow('--encoding');
  });

  test('a mark outranks the option, and an unknown encoding is refused', async () => {
    expect((await read(`\ufeff${clean}`, { encoding: 'gbk' })).rows).toEqual(cleanRows);
    await expect(read(clean, { encoding: 'klingon' })).rejects.toThrow('"klingon" is not a known encoding');
  });
});

describe('faults name their line', () => {
  test.each([
    ['a long row', 'a,b\n1,"x\ny"\n\n3,4,5\n', /Line 5 of .*data\.csv has 3 fields where the header has 2/],
    ['a short row', 'a,b,c\n1,2,3\n4,5\n', /Line 3 .* has 2 fields/],
    ['a short header', 'a,b\n1,2,3\n4,5,6\n', /Line 2 .* has 3 fields/],
    ['a short header over text', 'a,b\nx,y,z\nu,v,w\n', /Line 2 .* has 3 fields/],
    ['a footer', 'a;b\n1;2\n3;4\n(2 rows)\n', /Line 4 .* has 1 field /],
    ['a late long row', `a,b\n${manyRows((i) => `${i},x`)}1,2,3\n`, /Line 30002 /],
    ['an open quote', 'a,b\n1,2\n3,"x\n4,5\n', /Line 3 .* opens a quote/],
    ['a quote closed by a later row', 'a,b\n1,"x\n2,"y"\n', /Line 2 .* opens a quote/],
    ['too many columns', `${'c;'.repeat(6000)}\n`, /Line 1 .* more than 5,000 columns/],
    ['too long a line', `a,b\n1,${'x'.repeat(17_000_000)}\n`, /Line 2 .* more than 16,000,000 bytes/],
    ['a vast last line', `a,b\n${manyRows((i) => `${i},x`)}1,${'x'.repeat(40_000_000)}`, /Line 30002 .* bytes/],
    ['a cut gzip', gzipSync(`a,b\n${manyRows((i) => `${i},x`, 90_000)}`).subarray(0, -5000), /Cannot read .*whole/],
    ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as a plain \.xlsx/],
  ])('%s', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('a line of some megabytes is read', async () => {
    const { rows } = await read(`a,b\n1,${'x'.repeat(5_000_000)}\n2,y\n`);
    expect(rows.map(([, b]) => b.length)).toEqual([5_000_000, 1]);
  });
});

describe('random tables', () => {
  const cell = fc.option(fc.string({ unit: fc.constantFrom(...'a7 ,;"\n\r\t|é#\\\''), maxLength: 4 }));
  const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });
  const write = (rows, separator, end) =>
    [['id', 'left', 'right'], ...rows]
      .map((row) =>
        row.map((value) =>
          value === '' || /["\r\n]/.test(value) || value?.includes(separator)
            ? `"${value.replaceAll('"', '""')}"`
            : value,
        ),
      )
      .map((row) => row.join(separator) + end)
      .join('');

  test('come back as they were written', async () => {
    const layout = [
      fc.constantFrom(',', ';', '\t', '|'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', 'My list\n\n'),
    ];
    await fc.assert(
      fc.asyncProperty(table, ...layout, async (cells, separator, end, title) => {
        const rows = cells.map((row, index) => [`r${index}`, ...row]);
        const result = await read(title.replaceAll('\n', end) + write(rows, separator, end));
        expect(result.rows).toEqual(rows);
        expect(result.written).toEqual(rows);
      }),
      { seed: 8, numRuns: Number(process.env.RUNS ?? 40) },
    );
  });

  test('are parsed alike wherever the text is cut', () => {
    fc.assert(
      fc.property(table, fc.nat(), (rows, at) => {
        const text = write(rows, ',', '\r\n');
        const cut = at % text.length;
        const first = parseCsv({ text: text.slice(0, cut), isWhole: false }, ',');
        const second = parseCsv({ text: first.rest + text.slice(cut), isWhole: true, firstLine: first.restLine }, ',');
        expect([...first.records, ...second.records]).toEqual(parseCsv({ text, isWhole: true }, ',').records);
      }),
      { seed: 8, numRuns: 500 },
    );
  });
});
