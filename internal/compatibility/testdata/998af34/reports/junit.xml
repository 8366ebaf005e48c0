<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="week7">
  <testsuite name="007.submission.json" tests="8" failures="2">
    <properties>
      <property name="number" value="007"/>
      <property name="name" value="李雷"/>
      <property name="score" value="14"/>
      <property name="points" value="16"/>
    </properties>
    <testcase classname="007.submission.json" name="1 (symbols)"></testcase>
    <testcase classname="007.submission.json" name="2 (resolution)"></testcase>
    <testcase classname="007.submission.json" name="3 (link-line)"></testcase>
    <testcase classname="007.submission.json" name="4 (relocation)"><failure message="2/3">Value written there: You left out the addend.</failure></testcase>
    <testcase classname="007.submission.json" name="5 (layout)"><failure message="1/2">Size of letters: not answered</failure></testcase>
    <testcase classname="007.submission.json" name="output (predict)"></testcase>
    <testcase classname="007.submission.json" name="7 (repair)"></testcase>
    <testcase classname="007.submission.json" name="8 (lab)"></testcase>
    <system-out></system-out>
  </testsuite>
</testsuites>
