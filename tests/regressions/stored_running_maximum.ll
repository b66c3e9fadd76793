; A conditional maximum is no reduction if each iteration stores it.
;
;   void f(i32 *restrict out, const i32 *in, const u8 *valid, i64 n) {
;       i32 best = 10;
;       for (i64 i = 0; i < n; i++) {
;           out[i] = best;
;           if (valid[i]) { i32 x = in[i]; if (x > best) best = x; }
;       }
;   }
;
; call: i32[n] i32[n] i8[n]=0..1 n
define void @f(ptr noalias %out, ptr %in, ptr %valid, i64 %n) {
entry:
  br label %for.cond
for.cond:
  %best.0 = phi i32 [ 10, %entry ], [ %best.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds i32, ptr %out, i64 %i.0
  store i32 %best.0, ptr %arrayidx
  %arrayidx1 = getelementptr inbounds i8, ptr %valid, i64 %i.0
  %0 = load i8, ptr %arrayidx1
  %tobool = icmp ne i8 %0, 0
  br i1 %tobool, label %if.then, label %if.end5
if.then:
  %arrayidx2 = getelementptr inbounds i32, ptr %in, i64 %i.0
  %1 = load i32, ptr %arrayidx2
  %cmp3 = icmp sgt i32 %1, %best.0
  br i1 %cmp3, label %if.then4, label %if.end
if.then4:
  br label %if.end
if.end:
  %best.2 = phi i32 [ %1, %if.then4 ], [ %best.0, %if.then ]
  br label %if.end5
if.end5:
  %best.1 = phi i32 [ %best.2, %if.end ], [ %best.0, %for.body ]
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
