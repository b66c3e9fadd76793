; Only folding shows that the phi has a constant.
; golden: thread-again.diff

define i32 @f(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %set, label %test
set:
  store i32 1, ptr %p
  %always = icmp ult i32 1, 2
  br label %test
test:
  %flag = phi i1 [ %d, %entry ], [ %always, %set ]
  br i1 %flag, label %yes, label %no
yes:
  ret i32 7
no:
  ret i32 9
}
