; A conditional maximum is no reduction if each iteration stores it.
;
;   void f(i32 *restrict out, const i32 *in, const i32 *limits, i64 n) {
;       i32 best = 10;
;       for (i64 i = 0; i < n; i++) {
;           out[i] = best;
;           i32 x = in[i];
;           if ((x < limits[i]) & (x > best)) best = x;
;       }
;   }
;
; call: i32[n] i32[n] i32[n] n
define void @f(ptr noalias %out, ptr %in, ptr %limits, i64 %n) {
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
  %arrayidx1 = getelementptr inbounds i32, ptr %in, i64 %i.0
  %0 = load i32, ptr %arrayidx1
  %arrayidx2 = getelementptr inbounds i32, ptr %limits, i64 %i.0
  %1 = load i32, ptr %arrayidx2
  %cmp3 = icmp slt i32 %0, %1
  %conv = zext i1 %cmp3 to i32
  %cmp4 = icmp sgt i32 %0, %best.0
  %conv5 = zext i1 %cmp4 to i32
  %and = and i32 %conv, %conv5
  %tobool = icmp ne i32 %and, 0
  br i1 %tobool, label %if.then, label %if.end
if.then:
  br label %if.end
if.end:
  %best.1 = phi i32 [ %0, %if.then ], [ %best.0, %for.body ]
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
