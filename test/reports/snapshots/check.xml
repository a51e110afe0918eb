<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="keyprobe check" tests="3" failures="2" errors="0" time="7.960">
  <testsuite name="orders" tests="2" failures="2" errors="0" time="0.250">
    <testcase classname="orders" name="key">
      <failure type="broken-key" message="(order_id, line_no) is not a key of orders, checked on all 1,000 rows: 4 duplicate rows and 1 row with a NULL.">(order_id, line_no) is not a key of orders, checked on all 1,000 rows: 4 duplicate rows and 1 row with a NULL.

  Claimed key     (order_id, line_no)
  Rows            1,000
  Distinct        995 combinations
  Duplicate rows  4 (0.4%): 3 whole-row copies, 1 row that conflicts in amount
  NULL rows       1 (0.1%): 0 in order_id, 1 in line_no
  Why             line_no counts from 1 within each order_id.
  Notes           The file has no final newline.

Worst duplicates
  order_id  line_no  Rows
  1007      1           4
  1203      2           2

SQL to repeat the finding
select order_id, line_no, count(*) as row_count from orders group by order_id, line_no having count(*) &gt; 1 order by row_count desc</failure>
    </testcase>
    <testcase classname="orders" name="link customer_id → customers(id)">
      <failure type="orphans" message="customer_id → customers(id) has 3 orphan rows (0.3%), over the 0 allowed.">customer_id → customers(id) has 3 orphan rows (0.3%), over the 0 allowed.

  Such as  99998, 99999

SQL for the link from customer_id to customers
select customer_id from orders except select id from customers</failure>
    </testcase>
  </testsuite>
  <testsuite name="customers" tests="1" failures="0" errors="0" time="7.710">
    <testcase classname="customers" name="key">
      <system-out>(id, dt) is a key of customers, proven on 7 of 1,096 partitions (dt 2021-01-01 to 2021-01-07, 70,210 rows).

  Key             (id, dt)
  Rows            70,210
  Distinct        70,210 combinations
  Duplicate rows  0
  NULL rows       0
  Why             id is named as an identifier and comes first.
                  orders refers to it.
  Business key    id
  History         Snapshots: a full copy for each dt.
  Alternatives    (email, dt)
  Rejected        (phone, dt): 14 duplicate rows

SQL to repeat the finding
select id, dt, count(*)
from customers
where dt &gt;= '2021-01-01'
group by id, dt
having count(*) &gt; 1</system-out>
    </testcase>
  </testsuite>
</testsuites>
