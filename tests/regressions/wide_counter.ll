; A counter of 128 bits has no vector, whether the loop reads it or a phi carries it out.
;
; call: i64[n+1] n -5 -4611686018427387904
define i64 @f(ptr %out, i64 %last, i64 %first, i64 %by) {
entry:
  %start = sext i64 %first to i128
  %step = sext i64 %by to i128
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %read = phi i128 [ %start, %entry ], [ %read.next, %loop ]
  %kept = phi i128 [ %step, %entry ], [ %kept.next, %loop ]
  %before = phi i128 [ 0, %entry ], [ %read, %loop ]
  %shifted = lshr i128 %read, 60
  %word = trunc i128 %shifted to i64
  %place = getelementptr i64, ptr %out, i64 %i
  store i64 %word, ptr %place
  %read.next = add i128 %read, %step
  %kept.next = add i128 %kept, %step
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop
exit:
  %both = xor i128 %kept.next, %before
  %high = lshr i128 %both, 60
  %result = trunc i128 %high to i64
  ret i64 %result
}
