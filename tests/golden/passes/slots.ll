; A flag in a stack slot becomes a phi of constants, whose branch is threaded.
; golden: sroa.diff thread.diff

define i32 @f(i1 %c, ptr %p) {
entry:
  %flag = alloca i1
  store i1 false, ptr %flag
  br i1 %c, label %set, label %test
set:
  store i32 1, ptr %p
  store i1 true, ptr %flag
  br label %test
test:
  %is.set = load i1, ptr %flag
  br i1 %is.set, label %yes, label %no
yes:
  ret i32 7
no:
  ret i32 9
}
