<set>
 <tiles>
  <tile name="empty" symmetry="X" weight="3"/>
  <tile name="line" symmetry="I"/>
  <tile name="bend" symmetry="L" weight="0.5"/>
 </tiles>
 <neighbors>
  <neighbor left="empty" right="empty"/>
  <neighbor left="line" right="line"/>
  <neighbor left="line 1" right="line 1"/>
  <neighbor left="line 1" right="empty"/>
  <neighbor left="bend" right="line"/>
  <neighbor left="bend" right="bend 1"/>
  <neighbor left="bend" right="bend 2"/>
  <neighbor left="bend 1" right="empty"/>
  <neighbor left="bend 1" right="line 1"/>
  <neighbor left="bend 1" right="bend"/>
 </neighbors>
</set>
