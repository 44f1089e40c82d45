<?xml version="1.0" encoding="UTF-8"?>
<tileset name="old" tilewidth="6" tileheight="6">
 <image source="sets.png"/>
 <terraintypes><terrain name="Grass" tile="-1"/><terrain name="Water" tile="-1"/><terrain name="Sand" tile="-1"/></terraintypes>
 <tile id="0" terrain="0,0,0,0"/>
 <tile id="1" terrain="2,0,0,0"/>
 <tile id="2" terrain="0,2,0,0"/>
 <tile id="3" terrain="2,2,0,0"/>
 <tile id="4" terrain="0,0,2,0"/>
 <tile id="5" terrain="2,0,2,0"/>
 <tile id="6" terrain="0,2,2,0"/>
 <tile id="7" terrain="2,2,2,0"/>
 <tile id="8" terrain="0,0,0,2"/>
 <tile id="9" terrain="2,0,0,2"/>
 <tile id="10" terrain="0,2,0,2"/>
 <tile id="11" terrain="2,2,0,2"/>
 <tile id="12" terrain="0,0,2,2"/>
 <tile id="13" terrain="2,0,2,2"/>
 <tile id="14" terrain="0,2,2,2"/>
 <tile id="15" terrain="2,2,2,2"/>
 <tile id="16" terrain="1,2,2,2"/>
 <tile id="17" terrain="2,1,2,2"/>
 <tile id="18" terrain="1,1,2,2"/>
 <tile id="19" terrain="2,2,1,2"/>
 <tile id="20" terrain="1,2,1,2"/>
 <tile id="21" terrain="2,1,1,2"/>
 <tile id="22" terrain="1,1,1,2"/>
 <tile id="23" terrain="2,2,2,1"/>
 <tile id="24" terrain="1,2,2,1"/>
 <tile id="25" terrain="2,1,2,1"/>
 <tile id="26" terrain="1,1,2,1"/>
 <tile id="27" terrain="2,2,1,1"/>
 <tile id="28" terrain="1,2,1,1"/>
 <tile id="29" terrain="2,1,1,1"/>
 <tile id="30" terrain="1,1,1,1"/>
</tileset>
