<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-boxtrail">
    <comment>boxtrail project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="boxtrail"/>
    <glob pattern="*.boxtrail"/>
  </mime-type>
</mime-info>
