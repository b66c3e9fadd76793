; Of equal keys, `<` keeps the first and `>=` the last, whichever lanes and parts they fall in.
;
;   void f(const i32 *in, i32 *restrict found, i32 n) {
;       i32 low = 99, high = 0, first = -1, last = -1;
;       for (i32 i = 0; i < n; i++) {
;           i32 x = in[i];
;           if (x < low) low = x, first = i;
;           if (x >= high) high = x, last = i;
;       }
;       found[0] = first, found[1] = last;
;   }
;
; call: i32[n]=0..2 i32[2] n
; call: i32[n]=0..20 i32[2] n
define void @f(ptr %in, ptr noalias %found, i32 %n) {
entry:
  br label %for.cond
for.cond:
  %high.0 = phi i32 [ 0, %entry ], [ %high.1, %for.inc ]
  %low.0 = phi i32 [ 99, %entry ], [ %low.1, %for.inc ]
  %first.0 = phi i32 [ -1, %entry ], [ %first.1, %for.inc ]
  %last.0 = phi i32 [ -1, %entry ], [ %last.1, %for.inc ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %in, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %cmp1 = icmp slt i32 %0, %low.0
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  br label %if.end
if.end:
  %low.1 = phi i32 [ %0, %if.then ], [ %low.0, %for.body ]
  %first.1 = phi i32 [ %i.0, %if.then ], [ %first.0, %for.body ]
  %cmp2 = icmp sge i32 %0, %high.0
  br i1 %cmp2, label %if.then3, label %if.end4
if.then3:
  br label %if.end4
if.end4:
  %high.1 = phi i32 [ %0, %if.then3 ], [ %high.0, %if.end ]
  %last.1 = phi i32 [ %i.0, %if.then3 ], [ %last.0, %if.end ]
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  %arrayidx5 = getelementptr inbounds i32, ptr %found, i64 0
  store i32 %first.0, ptr %arrayidx5
  %arrayidx6 = getelementptr inbounds i32, ptr %found, i64 1
  store i32 %last.0, ptr %arrayidx6
  ret void
}
