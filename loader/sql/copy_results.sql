COPY pg_temp.staged_result FROM STDIN (FORMAT binary)
