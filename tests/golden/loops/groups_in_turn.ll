; A key that only cycles with the counter makes a ring, not group totals.
;
;   for (i64 i = 0; i < n; i++) totals[i & 15] += a[i];
;
; golden: v3.plan
define void @groups_in_turn(ptr noalias %totals, ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i16, ptr %a, i64 %i
  %x = load i16, ptr %from
  %key = and i64 %i, 15
  %place = getelementptr inbounds i16, ptr %totals, i64 %key
  %old = load i16, ptr %place
  %new = add i16 %old, %x
  store i16 %new, ptr %place
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
