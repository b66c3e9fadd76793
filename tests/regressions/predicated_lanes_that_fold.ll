; The count is known, so each lane of the guarded division folds to a constant, and so does the vector of them.
; call: n i64[7]
define void @f(i64 %otherwise, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %latch ]
  %may_divide = icmp ne i64 %i, 0
  br i1 %may_divide, label %divide, label %latch
divide:
  %quotient = udiv i64 %i, %i
  br label %latch
latch:
  %result = phi i64 [ %otherwise, %loop ], [ %quotient, %divide ]
  %to = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %result, ptr %to
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
