<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="keyprobe profile" tests="16" failures="4" errors="3" time="131.000">
  <testsuite name="customers" tests="1" failures="0" errors="0" time="7.710">
    <testcase classname="customers" name="key">
      <system-out>The key of customers is (id, dt), proven on 7 of 1,096 partitions (dt 2021-01-01 to 2021-01-07, 70,210 rows).

  Key           (id, dt)
  Why           id is named as an identifier and comes first.
                orders refers to it.
  Business key  id
  History       Snapshots: a full copy for each dt.
  Alternatives  (email, dt)
  Rejected      (phone, dt): 14 duplicate rows</system-out>
    </testcase>
  </testsuite>
  <testsuite name="orders" tests="2" failures="1" errors="0" time="0.250">
    <testcase classname="orders" name="key">
      <failure type="broken-key" message="The evident key of orders, (order_id, line_no), is broken, checked on all 1,000 rows: 4 duplicate rows and 1 row with a NULL.">The evident key of orders, (order_id, line_no), is broken, checked on all 1,000 rows: 4 duplicate rows and 1 row with a NULL.

  Broken key      (order_id, line_no)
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
      <system-out>customer_id → customers(id) has 3 orphan rows (0.3%).

  Such as  99998, 99999</system-out>
    </testcase>
  </testsuite>
  <testsuite name="cities" tests="1" failures="0" errors="0" time="0.250">
    <testcase classname="cities" name="key">
      <system-out>The key of cities is id, proven on the 1,000 rows where id &gt; 0.

  Key  id</system-out>
    </testcase>
  </testsuite>
  <testsuite name="clicks" tests="1" failures="1" errors="0" time="0.250">
    <testcase classname="clicks" name="key">
      <failure type="no-key" message="clicks has no key, checked on all 1,000 rows.">clicks has no key, checked on all 1,000 rows.

  Reason  412 rows are copies of other rows.</failure>
    </testcase>
  </testsuite>
  <testsuite name="returns" tests="1" failures="1" errors="0" time="0.250">
    <testcase classname="returns" name="key">
      <failure type="empty" message="returns has no rows, so nothing is proven.">returns has no rows, so nothing is proven.</failure>
    </testcase>
  </testsuite>
  <testsuite name="events" tests="1" failures="0" errors="1" time="0.250">
    <testcase classname="events" name="key">
      <error type="undecided" message="The key of events is undecided on all 1,000 rows.">The key of events is undecided on all 1,000 rows.

  Reason  The limit of 40 queries was reached.</error>
    </testcase>
  </testsuite>
  <testsuite name="payroll" tests="1" failures="0" errors="1" time="0.250">
    <testcase classname="payroll" name="key">
      <error type="error" message="payroll could not be read.">payroll could not be read.

  Reason  Access denied.
          Ask for the right to read it.</error>
    </testcase>
  </testsuite>
  <testsuite name="drift from the baseline" tests="7" failures="1" errors="0" time="0.000">
    <testcase classname="drift from the baseline" name="customers">
      <system-out>The column tags (array(varchar)) is new.</system-out>
    </testcase>
    <testcase classname="drift from the baseline" name="orders">
      <failure type="drift" message="The key (order_id, line_no) stopped holding.">The key (order_id, line_no) stopped holding.</failure>
    </testcase>
    <testcase classname="drift from the baseline" name="cities">
      <system-out></system-out>
    </testcase>
    <testcase classname="drift from the baseline" name="clicks">
      <system-out></system-out>
    </testcase>
    <testcase classname="drift from the baseline" name="returns">
      <system-out></system-out>
    </testcase>
    <testcase classname="drift from the baseline" name="events">
      <system-out></system-out>
    </testcase>
    <testcase classname="drift from the baseline" name="payroll">
      <system-out></system-out>
    </testcase>
  </testsuite>
  <testsuite name="the run" tests="1" failures="0" errors="1" time="0.000">
    <testcase classname="the run" name="stopped 1">
      <error type="stopped" message="The run reached its limit on queries, so findings may be missing. Raise --max-queries to finish it.">The run reached its limit on queries, so findings may be missing. Raise --max-queries to finish it.</error>
    </testcase>
  </testsuite>
</testsuites>
