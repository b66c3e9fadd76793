; The inner loop leaves straight for the outer header, which is also its preheader. So must its copies.
;
; call: i8[2n+1]=0..3 i64[1] n
define i64 @f(ptr %codes, ptr %out, i64 %n) {
entry:
  br label %outer
outer:
  %start = phi i64 [ 0, %entry ], [ %next, %inner ]
  %rows = phi i64 [ 0, %entry ], [ %more, %inner ]
  %more = add i64 %rows, 1
  br label %inner
inner:
  %i = phi i64 [ %start, %outer ], [ %next, %goes_on ]
  %place = getelementptr inbounds i8, ptr %codes, i64 %i
  %code = load volatile i8, ptr %place
  %next = add i64 %i, 1
  %is_break = icmp eq i8 %code, 0
  %is_early = icmp ult i64 %i, %n
  %restarts = and i1 %is_break, %is_early
  br i1 %restarts, label %outer, label %goes_on
goes_on:
  store i64 %i, ptr %out
  br i1 %is_early, label %inner, label %exit
exit:
  ret i64 %more
}
