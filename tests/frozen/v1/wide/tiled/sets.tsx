<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="sets" tilewidth="6" tileheight="6" tilecount="96" columns="8">
 <image source="sets.png" width="48" height="72"/>
 <tile id="1" probability="0"><objectgroup><object id="1" x="3" y="3"><point/></object></objectgroup></tile>
 <tile id="2"><properties><property name="drops" type="list"><item value="shell"/><item type="int" value="2"/></property></properties></tile>
<wangsets>
 <wangset name="Ground" type="corner" tile="-1">
  <wangcolor name="Grass" color="#ff0000" tile="-1" probability="1"/>
  <wangcolor name="Water" color="#ff0000" tile="-1" probability="0.5"/>
  <wangcolor name="Sand" color="#ff0000" tile="-1" probability="2"/>
  <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
  <wangtile tileid="1" wangid="0,1,0,1,0,1,0,3"/>
  <wangtile tileid="2" wangid="0,3,0,1,0,1,0,1"/>
  <wangtile tileid="3" wangid="0,3,0,1,0,1,0,3"/>
  <wangtile tileid="4" wangid="0,1,0,1,0,3,0,1"/>
  <wangtile tileid="5" wangid="0,1,0,1,0,3,0,3"/>
  <wangtile tileid="6" wangid="0,3,0,1,0,3,0,1"/>
  <wangtile tileid="7" wangid="0,3,0,1,0,3,0,3"/>
  <wangtile tileid="8" wangid="0,1,0,3,0,1,0,1"/>
  <wangtile tileid="9" wangid="0,1,0,3,0,1,0,3"/>
  <wangtile tileid="10" wangid="0,3,0,3,0,1,0,1"/>
  <wangtile tileid="11" wangid="0,3,0,3,0,1,0,3"/>
  <wangtile tileid="12" wangid="0,1,0,3,0,3,0,1"/>
  <wangtile tileid="13" wangid="0,1,0,3,0,3,0,3"/>
  <wangtile tileid="14" wangid="0,3,0,3,0,3,0,1"/>
  <wangtile tileid="15" wangid="0,3,0,3,0,3,0,3"/>
  <wangtile tileid="16" wangid="0,3,0,3,0,3,0,2"/>
  <wangtile tileid="17" wangid="0,2,0,3,0,3,0,3"/>
  <wangtile tileid="18" wangid="0,2,0,3,0,3,0,2"/>
  <wangtile tileid="19" wangid="0,3,0,3,0,2,0,3"/>
  <wangtile tileid="20" wangid="0,3,0,3,0,2,0,2"/>
  <wangtile tileid="21" wangid="0,2,0,3,0,2,0,3"/>
  <wangtile tileid="22" wangid="0,2,0,3,0,2,0,2"/>
  <wangtile tileid="23" wangid="0,3,0,2,0,3,0,3"/>
  <wangtile tileid="24" wangid="0,3,0,2,0,3,0,2"/>
  <wangtile tileid="25" wangid="0,2,0,2,0,3,0,3"/>
  <wangtile tileid="26" wangid="0,2,0,2,0,3,0,2"/>
  <wangtile tileid="27" wangid="0,3,0,2,0,2,0,3"/>
  <wangtile tileid="28" wangid="0,3,0,2,0,2,0,2"/>
  <wangtile tileid="29" wangid="0,2,0,2,0,2,0,3"/>
  <wangtile tileid="30" wangid="0,2,0,2,0,2,0,2"/>
 </wangset>
 <wangset name="Roads" type="edge" tile="-1">
  <wangcolor name="Road" color="#ff0000" tile="-1" probability="1"/>
  <wangtile tileid="31" wangid="1,0,0,0,0,0,0,0"/>
  <wangtile tileid="32" wangid="0,0,1,0,0,0,0,0"/>
  <wangtile tileid="33" wangid="1,0,1,0,0,0,0,0"/>
  <wangtile tileid="34" wangid="0,0,0,0,1,0,0,0"/>
  <wangtile tileid="35" wangid="1,0,0,0,1,0,0,0"/>
  <wangtile tileid="36" wangid="0,0,1,0,1,0,0,0"/>
  <wangtile tileid="37" wangid="1,0,1,0,1,0,0,0"/>
  <wangtile tileid="38" wangid="0,0,0,0,0,0,1,0"/>
  <wangtile tileid="39" wangid="1,0,0,0,0,0,1,0"/>
  <wangtile tileid="40" wangid="0,0,1,0,0,0,1,0"/>
  <wangtile tileid="41" wangid="1,0,1,0,0,0,1,0"/>
  <wangtile tileid="42" wangid="0,0,0,0,1,0,1,0"/>
  <wangtile tileid="43" wangid="1,0,0,0,1,0,1,0"/>
  <wangtile tileid="44" wangid="0,0,1,0,1,0,1,0"/>
  <wangtile tileid="45" wangid="1,0,1,0,1,0,1,0"/>
 </wangset>
 <wangset name="Ponds" type="mixed" tile="-1">
  <wangcolor name="Grass" color="#ff0000" tile="-1" probability="1"/>
  <wangcolor name="Water" color="#ff0000" tile="-1" probability="0.5"/>
  <wangtile tileid="46" wangid="1,1,1,1,1,1,1,1"/>
  <wangtile tileid="47" wangid="2,1,1,1,1,1,1,1"/>
  <wangtile tileid="48" wangid="1,1,2,1,1,1,1,1"/>
  <wangtile tileid="49" wangid="2,1,2,1,1,1,1,1"/>
  <wangtile tileid="50" wangid="2,2,2,1,1,1,1,1"/>
  <wangtile tileid="51" wangid="1,1,1,1,2,1,1,1"/>
  <wangtile tileid="52" wangid="2,1,1,1,2,1,1,1"/>
  <wangtile tileid="53" wangid="1,1,2,1,2,1,1,1"/>
  <wangtile tileid="54" wangid="2,1,2,1,2,1,1,1"/>
  <wangtile tileid="55" wangid="2,2,2,1,2,1,1,1"/>
  <wangtile tileid="56" wangid="1,1,2,2,2,1,1,1"/>
  <wangtile tileid="57" wangid="2,1,2,2,2,1,1,1"/>
  <wangtile tileid="58" wangid="2,2,2,2,2,1,1,1"/>
  <wangtile tileid="59" wangid="1,1,1,1,1,1,2,1"/>
  <wangtile tileid="60" wangid="2,1,1,1,1,1,2,1"/>
  <wangtile tileid="61" wangid="1,1,2,1,1,1,2,1"/>
  <wangtile tileid="62" wangid="2,1,2,1,1,1,2,1"/>
  <wangtile tileid="63" wangid="2,2,2,1,1,1,2,1"/>
  <wangtile tileid="64" wangid="1,1,1,1,2,1,2,1"/>
  <wangtile tileid="65" wangid="2,1,1,1,2,1,2,1"/>
  <wangtile tileid="66" wangid="1,1,2,1,2,1,2,1"/>
  <wangtile tileid="67" wangid="2,1,2,1,2,1,2,1"/>
  <wangtile tileid="68" wangid="2,2,2,1,2,1,2,1"/>
  <wangtile tileid="69" wangid="1,1,2,2,2,1,2,1"/>
  <wangtile tileid="70" wangid="2,1,2,2,2,1,2,1"/>
  <wangtile tileid="71" wangid="2,2,2,2,2,1,2,1"/>
  <wangtile tileid="72" wangid="1,1,1,1,2,2,2,1"/>
  <wangtile tileid="73" wangid="2,1,1,1,2,2,2,1"/>
  <wangtile tileid="74" wangid="1,1,2,1,2,2,2,1"/>
  <wangtile tileid="75" wangid="2,1,2,1,2,2,2,1"/>
  <wangtile tileid="76" wangid="2,2,2,1,2,2,2,1"/>
  <wangtile tileid="77" wangid="1,1,2,2,2,2,2,1"/>
  <wangtile tileid="78" wangid="2,1,2,2,2,2,2,1"/>
  <wangtile tileid="79" wangid="2,2,2,2,2,2,2,1"/>
  <wangtile tileid="80" wangid="2,1,1,1,1,1,2,2"/>
  <wangtile tileid="81" wangid="2,1,2,1,1,1,2,2"/>
  <wangtile tileid="82" wangid="2,2,2,1,1,1,2,2"/>
  <wangtile tileid="83" wangid="2,1,1,1,2,1,2,2"/>
  <wangtile tileid="84" wangid="2,1,2,1,2,1,2,2"/>
  <wangtile tileid="85" wangid="2,2,2,1,2,1,2,2"/>
  <wangtile tileid="86" wangid="2,1,2,2,2,1,2,2"/>
  <wangtile tileid="87" wangid="2,2,2,2,2,1,2,2"/>
  <wangtile tileid="88" wangid="2,1,1,1,2,2,2,2"/>
  <wangtile tileid="89" wangid="2,1,2,1,2,2,2,2"/>
  <wangtile tileid="90" wangid="2,2,2,1,2,2,2,2"/>
  <wangtile tileid="91" wangid="2,1,2,2,2,2,2,2"/>
  <wangtile tileid="92" wangid="2,2,2,2,2,2,2,2"/>
 </wangset>
</wangsets>
</tileset>
