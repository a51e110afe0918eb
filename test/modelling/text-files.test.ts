import { describe, expect, test } from 'vitest';
import { faultsOf, fileProject, keyOf } from './support.js';

const part = (more = {}) => ({ dim_part: { source: 'part.csv', businessKey: ['id'], ...more } });
const versions = (more = {}) => part({ history: { kind: 'versions', column: 'since' }, ...more });

describe('keys from text files', () => {
  test('are the text as written, whatever type later rows give the column', async () => {
    const { write, build, run } = fileProject();
    write('part.csv', 'id,weight', '7,1');
    await build(part());
    write('part.csv', 'id,weight', '7.0,1.5', '1.10,2');
    await build(part());
    write('part.csv', 'id,weight', '007,', '7,');
    await build(part());

    expect(await run('select id, part_key, weight from dim_part')).toEqual([
      `007|${keyOf('007')}|NULL`,
      `1.10|${keyOf('1.10')}|2.0`,
      `7.0|${keyOf('7.0')}|1.5`,
      `7|${keyOf('7')}|NULL`,
    ]);
  });

  test('keep a date a date when a later row has a time of day', async () => {
    const { write, build, run } = fileProject();
    write('part.csv', 'id,since', '1,2024-01-01');
    await build(versions());
    write('part.csv', 'id,since', '1,2024-01-01', '1,2024-01-02 08:00:00.50');
    await build(versions());

    expect(await run('select part_key from dim_part')).toEqual(
      [keyOf('1', '2024-01-01'), keyOf('1', '2024-01-02 08:00:00.5')].sort(),
    );

    write('part.csv', 'id,since', '1,2024-01-01 00:00:00');
    expect(faultsOf(await build(versions()))).toEqual([expect.stringMatching(/spelled differently/)]);
  });

  test('do not double a load date that changes its spelling', async () => {
    const { write, build, run } = fileProject();
    const models = part({ history: { kind: 'snapshot', column: 'dt' }, partition: 'dt' });
    write('part.csv', 'id,dt', '1,20240101', '2,20240102');
    await build(models);
    write('part.csv', 'id,dt', '1,2024-01-01');
    await build(models);

    expect(await run('select id, part_key from dim_part')).toEqual([
      `1|${keyOf('1', '2024-01-01')}`,
      `2|${keyOf('2', '2024-01-02')}`,
    ]);
    expect(await run('select id from dim_part_latest')).toEqual(['2']);
  });

  test('are not made from a date that could be day-first or month-first', async () => {
    const { write, build, run } = fileProject();
    write('part.csv', 'id,since', '1,03/04/2024');

    expect(faultsOf(await build(versions()))).toEqual([
      expect.stringMatching(/cannot be read as a time, such as "03\/04\/2024".*"format"/),
    ]);

    await build(versions({ columns: { since: { format: 'dd/MM/yyyy' } } }));
    expect(await run('select part_key, since_date_key from dim_part')).toEqual([
      `${keyOf('1', '2024-04-03')}|20240403`,
    ]);
    await expect(build(versions({ columns: { since: { format: 'MM/dd/yyyy' } } }))).rejects.toThrow(/--full-refresh/);
  });

  test('ask for a format once a file no longer settles the order of day and month', async () => {
    const { write, build, run } = fileProject();
    write('part.csv', 'id,since', '1,13/02/2024', '1,01/02/2024');
    await build(versions());
    write('part.csv', 'id,since', '1,01/02/2024', '2,03/02/2024');

    expect(faultsOf(await build(versions()))).toEqual([expect.stringContaining('"format"')]);
    write('part.csv', 'id,since', '1,01/02/2024', '2,02/13/2024');
    await expect(build(versions())).rejects.toThrow(/were day-first .* are month-first now/);

    write('part.csv', 'id,since', '1,01/02/2024', '2,03/02/2024');
    await build(versions({ columns: { since: { format: 'dd/MM/yyyy' } } }));
    expect(await run('select id, since from dim_part')).toEqual(['1|2024-02-01', '1|2024-02-13', '2|2024-02-03']);
  });

  test.each([
    ['id', 'integer', '007,1'],
    ['id', 'decimal(5,2)', '1.1,1\n1.10,1'],
    ['weight', 'integer', '1,1.4'],
    ['weight', 'decimal(5,1)', '1,1.25'],
    ['weight', 'date', '1,2024-01-01 08:00:00'],
    ['weight', 'double', '1,heavy'],
  ])('%s as %s stops the build at %j', async (column, type, rows) => {
    const { write, build } = fileProject();
    write('part.csv', 'id,weight', rows);

    const report = await build(part({ columns: { [column]: { type } } }));

    expect(faultsOf(report)).toEqual([expect.stringMatching(/without loss|would merge/)]);
  });

  test('follow a declared type, which is refused where it would change stored keys', async () => {
    const { write, build, run } = fileProject();
    const typed = part({ columns: { id: { type: 'decimal(6,2)' } } });
    write('part.csv', 'id', '100.00');
    await build(part());

    await expect(build(typed)).rejects.toThrow(/gives 1 row another key/);
    await build(typed, { fullRefresh: true });
    expect(await run('select part_key from dim_part')).toEqual([keyOf('100')]);
  });

  test('stay as they are when new rows outgrow the types that the table was built with', async () => {
    const { write, build, run } = fileProject();
    const models = versions({
      columns: { id: { type: 'bigint' }, weight: { type: 'decimal(18,1)' }, since: { type: 'date' } },
    });
    write('part.csv', 'id,weight,since', '7,1.5,2024-01-01');
    await build(models);
    write('part.csv', 'id,weight,since', '007,1.25,2024-01-01', '7.0,2.0,2024-01-02 08:00:00');
    const outgrown = await build(models);
    write('part.csv', 'id,weight,since', '7,1.5,2024-01-01');
    await build(models);

    expect(outgrown.warnings).toContainEqual(expect.stringContaining('id has outgrown its type bigint'));
    expect(await run('select id, weight, part_key from dim_part')).toEqual([
      `007|1.25|${keyOf('007', '2024-01-01')}`,
      `7.0|2.00|${keyOf('7.0', '2024-01-02 08:00:00')}`,
      `7|1.50|${keyOf('7', '2024-01-01')}`,
    ]);

    write('part.csv', 'id,weight,since', '8,heavy,2024-01-01');
    expect(faultsOf(await build(models))).toContainEqual(expect.stringMatching(/weight does not fit.*heavy/));
  });

  test('leave codes and truth values as they were written, whatever comes later', async () => {
    const { write, build, run } = fileProject();
    const models = (codes) => part({ columns: { sold: { type: 'boolean', trueWhen: ['true'] }, size: { codes } } });
    for (const row of ['1,TRUE,1', '2,FALSE,1.5', '3,maybe,X\n4,TRUE,X']) {
      write('part.csv', 'id,sold,size', row);
      await build(models({ 1: 'small' }));
    }
    await build(models({ 1: 'tiny' }));

    expect(await run('select id, sold, size from dim_part')).toEqual([
      '1|true|tiny',
      '2|false|1.5',
      '3|false|X',
      '4|true|X',
    ]);
  });

  test('that were hashed as timestamps cannot become text in place', async () => {
    const { write, build } = fileProject();
    const models = (type) => part({ businessKey: ['id', 'at'], columns: { at: { type } } });
    write('part.csv', 'id,at', '1,2024-01-01T08:00:00', '2,2024-01-01 08:00:00');

    expect((await build(models('timestamp'))).status).toBe('built');
    await expect(build(models('varchar'))).rejects.toThrow(/hashed as a timestamp.*--full-refresh/);
  });

  test('match a parent whose column has another type', async () => {
    const { write, build, run } = fileProject();
    write('part.csv', 'id', '7', '8');
    write('code.csv', 'id', '7', '007');
    write('use.csv', 'n,as_text,as_decimal,as_integer', '1,7,7.0,7', '2,007,8.5,8');
    const columns = { as_decimal: { type: 'decimal(4,1)' } };
    const link = (column, model) => ({ columns: [column], model, as: column });
    const foreignKeys = [link('as_text', 'dim_part'), link('as_decimal', 'dim_part'), link('as_integer', 'dim_code')];

    await build({
      ...part(),
      dim_code: { source: 'code.csv', businessKey: ['id'] },
      fact_use: { source: 'use.csv', businessKey: ['n'], foreignKeys, columns },
    });

    const seven = keyOf('7');
    expect(await run('select n, as_text_key, as_decimal_key, as_integer_key from fact_use')).toEqual([
      `1|${seven}|${seven}|${seven}`,
      '2|NULL|NULL|NULL',
    ]);
  });
});

describe('a text file that drifts', () => {
  test('keeps date and time keys when timestamps become digits', async () => {
    const { write, build, run } = fileProject();
    write('part.csv', 'id,since', '1,2024-01-01 08:00:00');
    await build(versions());
    write('part.csv', 'id,since', '2,20240102', '3,20240103090000');
    await build(versions());

    expect(await run('select id, part_key, since_date_key, since_time_key from dim_part')).toEqual([
      `1|${keyOf('1', '2024-01-01 08:00:00')}|20240101|80000`,
      `2|${keyOf('2', '2024-01-02')}|20240102|0`,
      `3|${keyOf('3', '2024-01-03 09:00:00')}|20240103|90000`,
    ]);
  });

  test('still knows its copies after a column has become text', async () => {
    const { write, build } = fileProject();
    const load = async (...rows) => {
      write('part.csv', 'id,since,price,sold,release,dt', ...rows);
      return faultsOf(await build(versions({ partition: 'dt' })));
    };
    await load('1,2024-01-01,1.5,TRUE,1.10,20240101', '2,2024-01-01,1.25,FALSE,beta,20240101');
    expect(await load('1,2024-01-01,1.5,TRUE,1.10,20240102', '3,2024-01-01,n/a,x,beta,20240102')).toEqual([]);
    expect(await load('1,2024-01-01,1.5,TRUE,1.10,20240103')).toEqual([]);
    for (const values of ['1.51,TRUE,1.10', '1.5,FALSE,1.10', '1.5,TRUE,1.1']) {
      expect(await load(`1,2024-01-01,${values},20240104`)).toEqual([expect.stringMatching(/copies differ/)]);
    }
  });
});
