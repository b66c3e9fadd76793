; A step may be zero or negative if the loop runs only once.
;
;   void f(i32 *out, i64 end, i64 step) {
;       i64 i = 0;
;       do *out++ = i; while ((i += step) < end);
;   }
;
; call: i32[1] 0 0
; call: i32[1] -1 -1
; call: i32[n+1] n 1
; call: i32[n+1] 3n 3
define void @f(ptr %out, i64 %end, i64 %step) {
entry:
  br label %do.body
do.body:
  %i.0 = phi i64 [ 0, %entry ], [ %add, %do.cond ]
  %out.addr.0 = phi ptr [ %out, %entry ], [ %incdec.ptr, %do.cond ]
  %conv = trunc i64 %i.0 to i32
  %incdec.ptr = getelementptr inbounds nuw i32, ptr %out.addr.0, i32 1
  store i32 %conv, ptr %out.addr.0
  br label %do.cond
do.cond:
  %add = add nsw i64 %i.0, %step
  %cmp = icmp slt i64 %add, %end
  br i1 %cmp, label %do.body, label %do.end
do.end:
  ret void
}
