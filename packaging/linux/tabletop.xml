<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tabletop">
    <comment>Tabletop saved game</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="tabletop"/>
    <glob pattern="*.tabletop"/>
    <!-- Above the priority of SQLite's own rule, which every save also fits. -->
    <magic priority="70">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="TBLT"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
