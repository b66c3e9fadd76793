; Neighbouring cases with one target become a test for a range.
; golden: lower-switches.diff

define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %low  i32 2, label %low  i32 9, label %nine ]
low:
  ret i32 10
nine:
  ret i32 20
other:
  ret i32 30
}
