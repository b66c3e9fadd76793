; A bound may be poison, and a pointer invalid, if an earlier exit is taken first.
;
;   u32 f(const u32 *in, const u32 *weight, i64 a, i64 b, i64 n) {
;       u32 sum = 0;
;       for (i64 i = 0; i < n; i++) {
;           if (in[i] == 0) break;
;           if (i >= a + b) break;
;           sum += *weight;
;       }
;       return sum;
;   }
;
; call: i32[n]=0 i32[0] 9223372036854775807 1 n
; call: i32[n]=0..40 i32[1] n -1 n
define i32 @f(ptr %in, ptr %weight, i64 %a, i64 %b, i64 %n) {
entry:
  br label %for.cond
for.cond:
  %sum.0 = phi i32 [ 0, %entry ], [ %add5, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds i32, ptr %in, i64 %i.0
  %0 = load i32, ptr %arrayidx
  %cmp1 = icmp eq i32 %0, 0
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  br label %for.end
if.end:
  %add = add nsw i64 %a, %b
  %cmp2 = icmp sge i64 %i.0, %add
  br i1 %cmp2, label %if.then3, label %if.end4
if.then3:
  br label %for.end
if.end4:
  %1 = load i32, ptr %weight
  %add5 = add i32 %sum.0, %1
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret i32 %sum.0
}
